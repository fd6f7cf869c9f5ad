package dev.quorate.image;

import java.util.Arrays;

/** Short arrays of broker ids. */
final class Ints {
    static final int[] NONE = {};

    private Ints() {}

    static int indexOf(int[] values, int wanted) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] == wanted) {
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
