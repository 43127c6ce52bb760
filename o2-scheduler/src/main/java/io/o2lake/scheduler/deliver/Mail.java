package io.o2lake.scheduler.deliver;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import io.o2lake.scheduler.rule.Destination;
import io.o2lake.scheduler.rule.NoticeTemplate;
import jakarta.activation.DataHandler;
import jakarta.mail.Address;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import jakarta.mail.util.ByteArrayDataSource;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;

/** Sends notices and reports as email. Safe for many threads. */
final class Mail {
    private static final String TIMEOUT_MILLIS = "20000";
    private static final int MAX_SUBJECT_LENGTH = 200;

    private final SmtpConfig config;
    private final Supplier<Session> session = Suppliers.memoize(this::newSession);

    Mail(SmtpConfig config) {
        this.config = config;
    }

    private Session newSession() {
        Properties properties = new Properties();
        String startTls = String.valueOf(config.getSecurity() == SmtpConfig.Security.STARTTLS);
        Map.of(
                        "host",
                        config.getHost().orElseThrow(),
                        "port",
                        String.valueOf(config.getPort()),
                        "starttls.enable",
                        startTls,
                        "starttls.required",
                        startTls,
                        "ssl.enable",
                        String.valueOf(config.getSecurity() == SmtpConfig.Security.TLS),
                        "ssl.checkserveridentity",
                        "true",
                        // One address that is gone must not keep a page from the others.
                        "sendpartial",
                        "true",
                        "connectiontimeout",
                        TIMEOUT_MILLIS,
                        "timeout",
                        TIMEOUT_MILLIS,
                        "writetimeout",
                        TIMEOUT_MILLIS)
                .forEach((name, value) -> properties.setProperty("mail.smtp." + name, value));
        return Session.getInstance(properties);
    }

    void send(Destination.Email destination, Placeholders values, Optional<NoticeTemplate> template)
            throws DeliveryFailure {
        if (config.getHost().isEmpty()) {
            throw new DeliveryFailure(DeliveryFailure.Kind.UNREACHABLE, "No mail server is set: see smtp.host");
        }
        try {
            Transport.send(
                    message(destination, values, template),
                    config.getUser().orElse(null),
                    config.getPassword().orElse(null));
        } catch (MessagingException e) {
            throw new DeliveryFailure(
                    kind(e), "The mail server: " + Throwables.getRootCause(e).getMessage());
        }
    }

    private static DeliveryFailure.Kind kind(MessagingException failure) {
        if (!(failure instanceof SendFailedException refusal)) {
            return DeliveryFailure.Kind.UNREACHABLE;
        }
        boolean reachedSome = refusal.getValidSentAddresses() != null && refusal.getValidSentAddresses().length > 0;
        boolean someRemain = refusal.getValidUnsentAddresses() != null && refusal.getValidUnsentAddresses().length > 0;
        boolean tooLarge = refusal instanceof SMTPSendFailedException smtp && smtp.getReturnCode() == 552;
        return (reachedSome && !someRemain) || tooLarge ? DeliveryFailure.Kind.FINAL : DeliveryFailure.Kind.REFUSED;
    }

    private MimeMessage message(Destination.Email destination, Placeholders values, Optional<NoticeTemplate> template)
            throws MessagingException {
        Notice notice = values.notice();
        InternetAddress from = new InternetAddress(config.getFrom().orElseThrow(), true);
        MimeMessage message = new MimeMessage(session.get()) {
            @Override
            protected void updateMessageID() throws MessagingException {
                setHeader(
                        "Message-ID",
                        "<%s%s>"
                                .formatted(
                                        values.id(),
                                        from.getAddress()
                                                .substring(from.getAddress().lastIndexOf('@'))));
            }
        };
        message.setFrom(from);
        message.setRecipients(Message.RecipientType.TO, destination.recipients().toArray(Address[]::new));
        message.setHeader("Auto-Submitted", "auto-generated");
        boolean isReport = notice.status() == Notice.Status.REPORT;
        // A destination's template words its alerts.
        Optional<NoticeTemplate> wording = template.filter(_ -> !isReport);
        String subject = values.fill(
                wording.map(NoticeTemplate::title)
                        .filter(title -> !title.isEmpty())
                        .orElse(isReport ? "{alert_name}" : "[{alert_status}] {alert_name}"),
                Placeholders.Syntax.PLAIN);
        message.setSubject(
                Ascii.truncate(CharMatcher.javaIsoControl().collapseFrom(subject, ' '), MAX_SUBJECT_LENGTH, "…"),
                "UTF-8");
        String html = wording.map(own -> values.fill(own.body(), Placeholders.Syntax.MARKUP))
                .orElseGet(() -> Tables.html(notice, values.link()));
        if (!isReport) {
            message.setText(html, "UTF-8", "html");
            return message;
        }
        MimeBodyPart page = new MimeBodyPart();
        page.setText(html, "UTF-8", "html");
        MimeBodyPart attachment = new MimeBodyPart();
        attachment.setDataHandler(new DataHandler(
                new ByteArrayDataSource(Tables.csv(notice).getBytes(UTF_8), "text/csv; charset=UTF-8")));
        attachment.setHeader("Content-Transfer-Encoding", "base64");
        attachment.setFileName(notice.ruleName().replaceAll("[^\\w-]+", "_") + ".csv");
        message.setContent(new MimeMultipart(page, attachment));
        return message;
    }
}
