package dev.quorate.tools.admin;

import java.util.ArrayList;
import java.util.List;

/** Cuts long lists into requests of a bearable size. */
public final class Batches {
    private static final int SIZE = 500;

    private Batches() {}

    public static <T> List<List<T>> of(List<T> items) {
        var batches = new ArrayList<List<T>>();
        for (int from = 0; from < items.size(); from += SIZE) {
            batches.add(items.subList(from, Math.min(items.size(), from + SIZE)));
        }
        return batches;
    }
}
