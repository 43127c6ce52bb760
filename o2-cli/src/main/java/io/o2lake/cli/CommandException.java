package io.o2lake.cli;

/** A failure that the user can mend. Its message is one line, and is all that they are shown. */
public final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public CommandException(String message) {
        super(message);
    }
}
