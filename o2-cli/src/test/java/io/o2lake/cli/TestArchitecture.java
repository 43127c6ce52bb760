package io.o2lake.cli;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.w3c.dom.Node;

/** Holds the modules to the table in docs/architecture.md. */
final class TestArchitecture {
    private static final Path CHECKOUT = Path.of(System.getProperty("o2.checkout"));
    private static final Pattern QUOTED = Pattern.compile("`([^`]+)`");
    private static final String MODULES = "/project/modules/module[not(contains(., '/'))]";
    private static final String USED =
            "/project/dependencies/dependency[(groupId = 'io.o2lake' or groupId = '${project.groupId}') and not(scope = 'test')]/artifactId";

    @Test
    void modulesUseOnlyWhatTheTableAllows() throws Exception {
        assertThat(violations(manual())).isEmpty();
    }

    @Test
    void aUseThatIsNotAllowedIsFound() throws Exception {
        assertThat(violations(manual().replaceFirst("(?m)^(\\| `o2-metrics` \\|[^|]*\\|).*", "$1 `o2-lake` |")))
                .contains("o2-metrics may not use o2-promql");
    }

    @Test
    void aMissingRowIsFound() throws Exception {
        assertThat(violations(manual().replace("\n| `o2-http` |", "\n| `o2-web` |")))
                .contains("o2-http has no row", "o2-web is no folder");
    }

    @Test
    void aCircleIsFound() throws Exception {
        assertThat(violations(manual().replaceFirst("(?m)^(\\| `o2-format` \\|[^|]*\\|).*", "$1 `o2-lake` |")))
                .containsExactly("The table has a circle");
    }

    private static String manual() throws IOException {
        return Files.readString(CHECKOUT.resolve("docs/architecture.md"));
    }

    private static List<String> violations(String manual) throws Exception {
        Set<String> rows = new HashSet<>();
        MutableGraph<String> mayUse = GraphBuilder.directed().build();
        manual.lines()
                .dropWhile(line -> !line.startsWith("| Module |"))
                .takeWhile(line -> line.startsWith("|"))
                .map(Splitter.on('|')::splitToList)
                .forEach(cells -> names(cells.get(1)).forEach(module -> {
                    rows.add(module);
                    mayUse.addNode(module);
                    names(cells.get(3)).forEach(used -> mayUse.putEdge(module, used));
                }));

        List<String> found = new ArrayList<>();
        if (Graphs.hasCycle(mayUse)) {
            found.add("The table has a circle");
        }
        mayUse.nodes().stream()
                .filter(module -> !Files.isDirectory(CHECKOUT.resolve(module)))
                .forEach(module -> found.add(module + " is no folder"));
        for (String module : inPom(CHECKOUT, MODULES)) {
            if (rows.contains(module)) {
                Sets.difference(inPom(CHECKOUT.resolve(module), USED), Graphs.reachableNodes(mayUse, module))
                        .forEach(used -> found.add(module + " may not use " + used));
            } else {
                found.add(module + " has no row");
            }
        }
        return found;
    }

    private static List<String> names(String cell) {
        return QUOTED.matcher(cell).results().map(name -> name.group(1)).toList();
    }

    private static Set<String> inPom(Path folder, String path) throws Exception {
        Document pom = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("pom.xml").toFile());
        return Streams.stream(XPathFactory.newInstance().newXPath().evaluateExpression(path, pom, XPathNodes.class))
                .map(Node::getTextContent)
                .collect(toSet());
    }
}
