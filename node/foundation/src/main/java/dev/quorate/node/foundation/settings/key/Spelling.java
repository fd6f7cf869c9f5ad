package dev.quorate.node.foundation.settings.key;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds the key that a misspelt one was meant to be. */
public final class Spelling {
    private static final int MOST_EDITS = 2;

    private Spelling() {}

    /** The candidate within two edits of {@code name}, if any. Case, and which separator is used, do not count. */
    public static Optional<String> nearest(String name, Collection<String> candidates) {
        String typed = plain(name);
        String best = null;
        int fewest = MOST_EDITS + 1;
        for (String candidate : candidates) {
            if (Math.abs(candidate.length() - typed.length()) < fewest) {
                int edits = edits(typed, plain(candidate));
                if (edits < fewest) {
                    best = candidate;
                    fewest = edits;
                }
            }
        }
        return Optional.ofNullable(best);
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replace('_', '.').replace('-', '.');
    }

    private static int edits(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
