package dev.quorate.controller.partition;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Short lists of broker ids as arrays. Arguments are never changed, and may be returned. */
public final class BrokerIds {
    public static final int[] NONE = {};

    private BrokerIds() {}

    public static int[] of(List<Integer> ids) {
        int[] array = new int[ids.size()];
        for (int i = 0; i < array.length; i++) {
            array[i] = ids.get(i);
        }
        return array;
    }

    public static List<Integer> toList(int[] ids) {
        List<Integer> list = new ArrayList<>(ids.length);
        for (int id : ids) {
            list.add(id);
        }
        return list;
    }

    static int indexOf(int[] ids, int id) {
        for (int i = 0; i < ids.length; i++) {
            if (ids[i] == id) {
                return i;
            }
        }
        return -1;
    }

    static boolean contains(int[] ids, int id) {
        return indexOf(ids, id) >= 0;
    }

    static boolean containsAll(int[] ids, int[] wanted) {
        for (int id : wanted) {
            if (!contains(ids, id)) {
                return false;
            }
        }
        return true;
    }

    static boolean hasRepeats(int[] ids) {
        for (int i = 0; i < ids.length; i++) {
            if (indexOf(ids, ids[i]) != i) {
                return true;
            }
        }
        return false;
    }

    public static int[] without(int[] ids, int unwanted) {
        int at = indexOf(ids, unwanted);
        if (at < 0) {
            return ids;
        }
        int[] rest = Arrays.copyOf(ids, ids.length - 1);
        System.arraycopy(ids, at + 1, rest, at, rest.length - at);
        return rest;
    }

    static int[] without(int[] ids, int[] unwanted) {
        int[] rest = ids;
        for (int id : unwanted) {
            rest = without(rest, id);
        }
        return rest;
    }

    static int[] concat(int[] first, int[] second) {
        int[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    static int[] sorted(int[] ids) {
        int[] copy = ids.clone();
        Arrays.sort(copy);
        return copy;
    }
}
