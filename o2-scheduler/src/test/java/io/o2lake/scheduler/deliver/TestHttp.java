package io.o2lake.scheduler.deliver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.o2lake.testing.TestingWebhook;
import java.net.InetAddress;
import java.util.List;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.junit.jupiter.api.Test;

/** The address that stands for a barred one is on loopback too. */
class TestHttp {
    @Test
    void noNameAndNoRedirectLeadsToABarredAddress() throws Exception {
        InetAddress other = InetAddress.ofLiteral("127.0.0.2");
        try (TestingWebhook first = new TestingWebhook();
                TestingWebhook barred = new TestingWebhook(other)) {
            first.answer(307, barred.url());
            Http guarded = new Http(address -> !address.equals(other));
            for (String url : List.of(barred.url(), first.url())) {
                assertThatThrownBy(() -> guarded.send(post(url))).hasMessageContaining("link-local or metadata");
            }
            assertThatThrownBy(() -> new Http(address -> !address.isLoopbackAddress())
                            .send(post(first.url().replace("127.0.0.1", "localhost"))))
                    .hasMessageContaining("link-local or metadata");
            assertThat(first.calls()).hasSize(1);
            assertThat(barred.calls()).isEmpty();
        }
    }

    @Test
    void aRedirectKeepsTheBodyAndTheIdButNoSecret() throws Exception {
        Http http = new Http(InetAddress::isLoopbackAddress);
        try (TestingWebhook first = new TestingWebhook();
                TestingWebhook second = new TestingWebhook()) {
            first.answer(308, second.url());
            http.send(post(first.url()));
            TestingWebhook.Call call = Iterables.getOnlyElement(second.calls());
            assertThat(call.body()).isEqualTo("notice");
            assertThat(call.headers().getFirst(Requests.ID_HEADER)).isEqualTo("7");
            assertThat(call.headers().getFirst("X-Token")).isNull();

            first.answer(302, second.url());
            assertThatThrownBy(() -> http.send(post(first.url())))
                    .hasMessageContaining("302, which would lose the body");
            first.answer(307, first.url());
            assertThatThrownBy(() -> http.send(post(first.url()))).hasMessageContaining("more than 3 times");
            assertThat(second.calls()).hasSize(1);
        }
    }

    private static Request post(String url) {
        return new Request.Builder()
                .url(url)
                .header("X-Token", "secret")
                .header(Requests.ID_HEADER, "7")
                .post(RequestBody.create("notice".getBytes(UTF_8)))
                .build();
    }
}
