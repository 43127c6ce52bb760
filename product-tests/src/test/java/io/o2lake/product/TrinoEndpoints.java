package io.o2lake.product;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Finds what Trino's HTTP server may serve, from the annotations in the jars that the product runs with. */
final class TrinoEndpoints {
    private static final String ANNOTATIONS = "jakarta.ws.rs.";
    private static final Set<String> METHODS = Set.of("GET", "HEAD", "POST", "PUT", "DELETE", "PATCH");

    record Endpoint(String method, String path) {
        @Override
        public String toString() {
            return method + " " + path;
        }
    }

    private TrinoEndpoints() {}

    static Set<Endpoint> find() throws Exception {
        List<URL> jars = new ArrayList<>();
        List<String> resources = new ArrayList<>();
        for (String jar : Files.readString(Launcher.CHECKOUT.resolve("o2-cli/target/classpath"))
                .strip()
                .split(":", -1)) {
            jars.add(Path.of(jar).toUri().toURL());
            try (ZipFile zip = new ZipFile(jar)) {
                zip.stream()
                        .map(ZipEntry::getName)
                        .filter(name -> name.matches("io/(trino|airlift|o2lake)/.*Resource\\.class")
                                && !name.startsWith("io/trino/jdbc/"))
                        .forEach(
                                name -> resources.add(name.replace(".class", "").replace('/', '.')));
            }
        }
        Set<Endpoint> endpoints =
                new TreeSet<>(Comparator.comparing(Endpoint::path).thenComparing(Endpoint::method));
        try (URLClassLoader loader =
                new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            for (String name : resources) {
                Class<?> resource = loader.loadClass(name);
                for (Method method : resource.getDeclaredMethods()) {
                    String path = ("/" + path(resource) + "/" + path(method))
                            .replaceAll("/+", "/")
                            .replaceFirst("(?<=.)/$", "");
                    Stream.of(method.getAnnotations())
                            .map(annotation ->
                                    annotation.annotationType().getName().replace(ANNOTATIONS, ""))
                            .filter(METHODS::contains)
                            .forEach(verb -> endpoints.add(new Endpoint(verb, path)));
                }
            }
        }
        return endpoints;
    }

    private static String path(AnnotatedElement element) throws ReflectiveOperationException {
        for (Annotation annotation : element.getAnnotations()) {
            if (annotation.annotationType().getName().equals(ANNOTATIONS + "Path")) {
                return (String) annotation.annotationType().getMethod("value").invoke(annotation);
            }
        }
        return "";
    }
}
