package io.o2lake.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.o2lake.cli.DataFolder;
import io.o2lake.cli.LocalServer;
import io.o2lake.host.TrinoHost;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Runs a query on the local server.")
public final class SqlCommand implements Callable<Integer> {
    @Mixin
    private DataFolder folder = new DataFolder();

    @Parameters(
            paramLabel = "QUERY",
            description = "Trino SQL, or - to read it from standard input.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private String query = "";

    @Option(names = "--org", description = "The organization whose streams need no schema before their names.")
    private String org = "default";

    @Option(names = "--format", description = "${COMPLETION-CANDIDATES}; JSON is one object a line.")
    private ResultFormat format = ResultFormat.TABLE;

    @Option(names = "--partial", description = "Answers without the rows of an ingester that cannot be reached.")
    private boolean partial;

    @Override
    public Integer call() throws IOException, SQLException {
        LocalServer server = LocalServer.find(folder);

        String sql = query.equals("-") ? new String(System.in.readAllBytes(), UTF_8) : query;
        try (Connection connection = server.connect(Map.of(
                        "schema", org, "sessionProperties", TrinoHost.CATALOG + ".allow_partial_results:" + partial));
                Statement statement = connection.createStatement();
                Writer out =
                        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8))) {
            if (statement.execute(sql.replaceFirst("[;\\s]+$", ""))) {
                format.write(statement.getResultSet(), out);
            }
        }
        return 0;
    }
}
