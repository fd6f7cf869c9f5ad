package dev.quorate.image.record;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Why a broker was fenced. It travels in a tagged field of the record, which stock Kafka skips. */
public enum FenceCause {
    SESSION_EXPIRED(1, "its session expired"),
    PROCESS_DIED(2, "its process died"),
    UNREACHABLE(3, "it is unreachable"),
    SHUTDOWN(4, "it shut down"),
    OWN_REQUEST(5, "it asked to be fenced"),
    HELD_BACK(6, "it is held back after a recovery");

    private final byte code;
    private final String description;

    FenceCause(int code, String description) {
        this.code = (byte) code;
        this.description = description;
    }

    /** Null for a code that a later release has added. */
    public static @Nullable FenceCause forCode(byte code) {
        for (FenceCause cause : values()) {
            if (cause.code == code) {
                return cause;
            }
        }
        return null;
    }

    public byte code() {
        return code;
    }

    public String description() {
        return description;
    }

    /** Its name in the history and in metrics, such as {@code process-died}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
