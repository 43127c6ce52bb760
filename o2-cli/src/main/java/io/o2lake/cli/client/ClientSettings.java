package io.o2lake.cli.client;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.net.HostAndPort;
import com.google.common.net.UrlEscapers;
import io.o2lake.cli.CommandException;
import io.o2lake.cli.LocalServer;
import io.o2lake.host.ServerCertificate;
import io.o2lake.host.TrinoHost;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.Optional;

/**
 * How each SQL client is told to reach the server. None holds a password: the clients take it from {@value #PASSWORD}.
 *
 * @param certificate empty if an authority has signed it: clients then trust that, and outlive a renewal
 */
public record ClientSettings(HostAndPort address, Optional<Path> certificate, String user, String org) {
    static final String PASSWORD = "TRINO_PASSWORD";

    public static ClientSettings of(LocalServer server, Optional<HostAndPort> given, String user, String org)
            throws IOException {
        URI local = URI.create(server.sqlUrl().substring("jdbc:".length()));
        Path file = Path.of(server.certificate());
        X509Certificate certificate = ServerCertificate.read(file);
        HostAndPort address =
                given.isPresent() ? given.get() : HostAndPort.fromHost(hostIn(certificate, local.getHost()));
        if (given.isPresent() && !ServerCertificate.covers(certificate, address.getHost())) {
            throw new CommandException(
                    "Clients would refuse the certificate, which names only %s: add %s to tls.host-names and restart, or to the certificate that sql.tls.certificate names"
                            .formatted(ServerCertificate.names(certificate), address.getHost()));
        }
        boolean selfSigned = certificate.getIssuerX500Principal().equals(certificate.getSubjectX500Principal());
        return new ClientSettings(
                address.withDefaultPort(local.getPort()), Optional.of(file).filter(_ -> selfSigned), user, org);
    }

    /** An operator's certificate may name only a public host. */
    private static String hostIn(X509Certificate certificate, String localHost) throws IOException {
        String local = HostAndPort.fromHost(localHost).getHost();
        return ServerCertificate.covers(certificate, local)
                ? local
                : ServerCertificate.names(certificate).stream()
                        .filter(name -> !name.startsWith("*"))
                        .findFirst()
                        .orElse(local);
    }

    public String jdbc() {
        return "jdbc:trino://%s/%s/%s?SSL=true%s&timezone=UTC"
                .formatted(
                        address,
                        TrinoHost.CATALOG,
                        org,
                        certificate
                                .map(file -> "&SSLTrustStorePath=" + inUrl(file.toString()))
                                .orElse(""));
    }

    String cli() {
        return "trino --server %s%s --user %s --password --catalog %s --schema %s --timezone UTC"
                .formatted(
                        inShell("https://" + address),
                        certificate
                                .map(file -> " --truststore-path " + inShell(file.toString()))
                                .orElse(""),
                        inShell(user),
                        TrinoHost.CATALOG,
                        org);
    }

    String python() {
        return """
                import os, trino
                connection = trino.dbapi.connect(
                    host=%s, port=%s, http_scheme="https", verify=%s,
                    auth=trino.auth.BasicAuthentication(%s, os.environ["%s"]),
                    catalog="%s", schema="%s", timezone="UTC")""".formatted(
                        quoted(HostAndPort.fromHost(address.getHost()).toString()),
                        address.getPort(),
                        certificate.map(file -> quoted(file.toString())).orElse("True"),
                        quoted(user),
                        PASSWORD,
                        TrinoHost.CATALOG,
                        org);
    }

    /** A file for Grafana's {@code provisioning/datasources}, in which a dollar starts a variable. */
    String grafana() throws IOException {
        return """
                apiVersion: 1
                datasources:
                  - name: o2
                    uid: o2
                    type: trino-datasource
                    url: %s
                    basicAuth: true
                    basicAuthUser: %s
                    jsonData:
                      tlsAuthWithCACert: %s
                    secureJsonData:
                      basicAuthPassword: $%s""".formatted(
                                quoted("https://" + address),
                                quoted(user.replace("$", "$$")),
                                certificate.isPresent(),
                                PASSWORD)
                + (certificate.isEmpty()
                        ? ""
                        : "\n      tlsCACert: |\n"
                                + ServerCertificate.pem(ServerCertificate.read(certificate.get()))
                                        .indent(8)
                                        .stripTrailing());
    }

    private static String inUrl(String text) {
        return UrlEscapers.urlFragmentEscaper().escape(text).replace("&", "%26").replace("+", "%2B");
    }

    private static String inShell(String text) {
        return text.matches("[\\w@%+=:,./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    /** A JSON string is one in Python and in YAML too. */
    private static String quoted(String text) {
        return TextNode.valueOf(text).toString();
    }
}
