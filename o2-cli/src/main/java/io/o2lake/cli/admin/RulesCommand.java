package io.o2lake.cli.admin;

import io.o2lake.cli.Printable;
import io.o2lake.cli.Settings;
import io.o2lake.scheduler.files.RuleFile;
import io.o2lake.scheduler.files.RuleFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "rules",
        description = "Works on files of alerts, derived streams and reports.",
        subcommands = RulesCommand.Check.class)
public final class RulesCommand {
    @Command(
            name = "check",
            description = "Names the line of each mistake, and exits with 1 if there is any. It needs no server.")
    static final class Check implements Callable<Integer> {
        @Parameters(paramLabel = "FILE-OR-FOLDER", description = "Without any, the server's folder of rules.")
        private List<Path> paths = new ArrayList<>();

        @Override
        public Integer call() throws IOException {
            int rules = 0;
            List<String> problems = new ArrayList<>();
            List<RuleFile> all = new ArrayList<>();
            for (Path path : paths.isEmpty() ? List.of(Settings.load(Map.of()).rulesFolder()) : paths) {
                boolean isFolder = Files.isDirectory(path);
                for (RuleFile file : isFolder
                        ? new RuleFolder(path).read()
                        : List.of(new RuleFile(
                                "default", path.toString(), RuleFolder.content(path), new RuleFile.Names()))) {
                    all.add(file);
                    rules += file.rules().size();
                    file.problems().forEach(problem -> problems.add((isFolder ? path + "/" : "") + problem));
                }
            }
            problems.forEach(problem -> System.out.println(Printable.of(problem)));
            System.out.printf("Files: %s. Sound rules: %s. Mistakes: %s.%n", all.size(), rules, problems.size());
            return problems.isEmpty() ? 0 : 1;
        }
    }
}
