package io.o2lake.gateway.page;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.io.Files;
import com.linecorp.armeria.common.HttpData;
import com.linecorp.armeria.common.HttpHeaderNames;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import com.linecorp.armeria.common.ServerCacheControl;
import com.linecorp.armeria.server.ServiceRequestContext;
import com.linecorp.armeria.server.file.HttpFile;
import io.o2lake.http.ApiException;
import io.o2lake.http.Routes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;

/** Serves the web page's files, which lie in the resources under {@code page}, and its libraries from their WebJars. */
public final class PageRoutes {
    private static final String POLICY = String.join(
            "; ",
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "img-src 'self'",
            "connect-src 'self'",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
            "require-trusted-types-for 'script'",
            "trusted-types 'none'");
    private static final String UPLOT = "META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final Map<String, String> LIBRARIES = Map.of(
            "lib/preact.js", "META-INF/resources/_static/htm/3.1.1/preact/standalone.module.js",
            "lib/uplot.js", UPLOT + "uPlot.esm.js",
            "lib/uplot.css", UPLOT + "uPlot.min.css");
    private static final Map<String, MediaType> TYPES = Map.of(
            "html", MediaType.HTML_UTF_8,
            "js", MediaType.TEXT_JAVASCRIPT_UTF_8,
            "css", MediaType.CSS_UTF_8,
            "svg", MediaType.SVG_UTF_8);
    private static final Pattern OWN_FILE = Pattern.compile("[a-z]+/[a-z-]+\\.(js|css|svg)");

    private PageRoutes() {}

    public static void register(Routes routes) {
        routes.addOpen(HttpMethod.GET, "/", context -> serve(context, "page/index.html"));
        routes.addOpen(HttpMethod.GET, "/page/{folder}/{file}", context -> {
            String name = context.pathParam("folder") + "/" + context.pathParam("file");
            if (!OWN_FILE.matcher(name).matches()) {
                throw missing();
            }
            return serve(context, LIBRARIES.getOrDefault(name, "page/" + name));
        });
    }

    private static CompletableFuture<HttpResponse> serve(ServiceRequestContext context, String resource) {
        return CompletableFuture.supplyAsync(() -> read(resource), context.blockingTaskExecutor())
                .thenApply(content -> HttpFile.builder(HttpData.wrap(content))
                        .contentType(requireNonNull(TYPES.get(Files.getFileExtension(resource))))
                        .lastModified(false)
                        .entityTag((_, _) ->
                                Hashing.murmur3_128().hashBytes(content).toString())
                        .cacheControl(ServerCacheControl.REVALIDATED)
                        .addHeader(HttpHeaderNames.CONTENT_SECURITY_POLICY, POLICY)
                        .addHeader(HttpHeaderNames.X_CONTENT_TYPE_OPTIONS, "nosniff")
                        .addHeader(HttpHeaderNames.REFERRER_POLICY, "same-origin")
                        .build()
                        .asService())
                .thenApply(file -> {
                    try {
                        return file.serve(context, context.request());
                    } catch (Exception e) {
                        throw new CompletionException(e);
                    }
                });
    }

    private static byte[] read(String resource) {
        try (InputStream in = PageRoutes.class.getClassLoader().getResourceAsStream(resource)) {
            if (in == null) {
                throw missing();
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ApiException missing() {
        return new ApiException(HttpStatus.NOT_FOUND, "The page has no such file");
    }
}
