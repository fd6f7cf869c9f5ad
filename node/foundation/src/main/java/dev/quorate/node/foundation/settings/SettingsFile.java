package dev.quorate.node.foundation.settings;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Reads a Java properties file, whichever editor saved it. Tools read {@code --command-config} with it too. */
public final class SettingsFile {
    private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

    private SettingsFile() {}

    public static Map<String, String> read(Path file) {
        String text = text(file);
        if (text.indexOf('\0') >= 0) {
            throw new SettingsException("The settings file " + file
                    + " is binary or UTF-16. Save it as plain ASCII, with \\uXXXX for other characters.");
        }
        var properties = new Properties();
        try {
            properties.load(new StringReader(tidy(text)));
        } catch (IOException | IllegalArgumentException e) {
            throw new SettingsException(
                    "The settings file " + file + " has a backslash and 'u' without four hex digits after them."
                            + " Double each backslash that stands for itself.",
                    e);
        }
        var values = new TreeMap<String, String>();
        for (String key : properties.stringPropertyNames()) {
            values.put(key, properties.getProperty(key));
        }
        return values;
    }

    /** Latin-1, as Kafka reads it, so that passwords and paths mean the same to both. */
    private static String text(Path file) {
        try {
            return Files.readString(file, StandardCharsets.ISO_8859_1);
        } catch (NoSuchFileException e) {
            throw new SettingsException("The settings file " + file + " does not exist. Check the path.", e);
        } catch (AccessDeniedException e) {
            throw new SettingsException("This user may not read " + file + ". Check its owner and mode.", e);
        } catch (IOException e) {
            throw new SettingsException(
                    "Cannot read the settings file " + file + ": " + e.getMessage() + ". Check the path.", e);
        }
    }

    /** Strips each line, because a space after a backslash would otherwise end a continued value. */
    private static String tidy(String text) {
        var tidied = new StringBuilder(text.length());
        int start = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
        for (String line : text.substring(start).lines().toList()) {
            tidied.append(line.stripTrailing()).append('\n');
        }
        return tidied.toString();
    }
}
