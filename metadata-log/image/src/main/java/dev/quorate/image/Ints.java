package dev.quorate.image;

import java.util.Arrays;

/** Short arrays of broker ids. */
final class Ints {
    static final int[] NONE = {};

    private Ints() {}

    static int indexOf(int[] values, int wanted) {
        return indexOf(values, 0, values.length, wanted);
    }

    /** Looks at {@code count} values, and counts from the first of them. */
    static int indexOf(int[] values, int first, int count, int wanted) {
        for (int i = 0; i < count; i++) {
            if (values[first + i] == wanted) {
                return i;
            }
        }
        return -1;
    }

    static int[] inserting(int[] values, int index, int added) {
        int[] more = Arrays.copyOf(values, values.length + 1);
        System.arraycopy(values, index, more, index + 1, values.length - index);
        more[index] = added;
        return more;
    }
}
