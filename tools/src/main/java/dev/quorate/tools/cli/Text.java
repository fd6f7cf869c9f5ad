package dev.quorate.tools.cli;

import dev.quorate.image.MetadataImage;
import java.util.HexFormat;

/** Words text for a terminal or a log, and makes text that came from users or peers harmless to them. */
public final class Text {
    private Text() {}

    /** Escapes whatever could start a line, move the cursor or reorder what is shown. */
    public static String safe(String text) {
        int first = 0;
        while (first < text.length() && !isUnsafe(text.charAt(first))) {
            first++;
        }
        if (first == text.length()) {
            return text;
        }
        StringBuilder escaped = new StringBuilder(text.length() + 8).append(text, 0, first);
        for (int i = first; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\n') {
                escaped.append("\\n");
            } else if (isUnsafe(c)) {
                escaped.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                escaped.append(c);
            }
        }
        return escaped.toString();
    }

    /** As in "1 topic" and "2 topics". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** As in "2 topics with 12 partitions". */
    public static String sizeOf(MetadataImage image) {
        return count(image.topics().count(), "topic") + " with "
                + count(image.topics().partitionCount(), "partition");
    }

    /** The text as one word of a shell command. */
    public static String shellWord(String text) {
        return text.matches("[\\w./:,=@+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    private static boolean isUnsafe(char c) {
        if (c < 0x80) {
            return (c < ' ' && c != '\t') || c == 0x7f;
        }
        int type = Character.getType(c);
        return type == Character.CONTROL
                || type == Character.FORMAT
                || type == Character.LINE_SEPARATOR
                || type == Character.PARAGRAPH_SEPARATOR;
    }
}
