package dev.quorate.node.foundation.settings;

import org.jspecify.annotations.Nullable;

/** Settings that a node cannot start with. The message is one line that names the cause and the remedy. */
public final class SettingsException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public SettingsException(String message) {
        this(message, null);
    }

    public SettingsException(String message, @Nullable Throwable cause) {
        super(oneLine(message), cause);
    }

    /** Messages quote the user's text, which must not break the line or drive the terminal. */
    public static String oneLine(String text) {
        var line = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            line.append(Character.isISOControl(text.charAt(i)) ? ' ' : text.charAt(i));
        }
        return line.toString();
    }
}
