package io.o2lake.scheduler.deliver;

import com.google.common.base.CharMatcher;

/** Its message holds nothing of a destination's URL or headers, and nothing that the destination answered but the status. */
final class DeliveryFailure extends Exception {
    private static final long serialVersionUID = 1;

    enum Kind {
        /** Nothing gets through to the destination for now. */
        UNREACHABLE,
        /** This may get through later, as when a token has been mended. */
        REFUSED,
        FINAL
    }

    final Kind kind;

    DeliveryFailure(Kind kind, String message) {
        super(CharMatcher.javaIsoControl().replaceFrom(message, ' '));
        this.kind = kind;
    }
}
