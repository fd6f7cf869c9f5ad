package dev.quorate.monitor.health;

import java.util.Locale;

/** One thing that a health check found, or could not look at. The text is whole sentences, with any remedy. */
public record Finding(Severity severity, Subject subject, String text) {
    /** What it means for the verdict. */
    public enum Severity {
        /** The quorum is not healthy. */
        FAULT,
        /** It deserves a look, but endangers nothing. */
        WARNING,
        /** The verdict says nothing about this. */
        NOT_CHECKED
    }

    /** What it is about. */
    public enum Subject {
        WRITE,
        HISTORY,
        ADDRESSES,
        VOTER_LIST,
        NODE,
        LINK,
        SETTING,
        PARTITIONS
    }

    static Finding fault(Subject subject, String text) {
        return new Finding(Severity.FAULT, subject, text);
    }

    public static Finding notChecked(Subject subject, String text) {
        return new Finding(Severity.NOT_CHECKED, subject, text);
    }

    public boolean isFault() {
        return severity == Severity.FAULT;
    }

    /** The name of a severity or a subject in reports for programs. */
    public static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
