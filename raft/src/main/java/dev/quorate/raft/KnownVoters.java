package dev.quorate.raft;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What a controller remembers of its fellow voters, beside the log.
 *
 * @param agreedLists the static voter lists that may be in force, the newest last; see {@code VoterLists}
 * @param neverMet voters that were absent at the founding and have not been heard of since; see {@code Founding}
 */
public record KnownVoters(List<List<Integer>> agreedLists, List<Integer> neverMet) {
    public static final KnownVoters NONE = new KnownVoters(List.of(), List.of());

    /** The same bytes are stored and sent. */
    public byte[] toBytes() {
        int size = 2 * Character.BYTES + Integer.BYTES * neverMet.size();
        for (List<Integer> list : agreedLists) {
            size += Character.BYTES + Integer.BYTES * list.size();
        }
        ByteBuffer bytes = ByteBuffer.allocate(size);
        putIds(bytes, neverMet);
        bytes.putChar((char) agreedLists.size());
        for (List<Integer> list : agreedLists) {
            putIds(bytes, list);
        }
        return bytes.array();
    }

    public static KnownVoters read(ByteBuffer bytes) {
        List<Integer> neverMet = getIds(bytes);
        List<List<Integer>> agreed = new ArrayList<>();
        for (int left = bytes.getChar(); left > 0; left--) {
            agreed.add(getIds(bytes));
        }
        return new KnownVoters(agreed, neverMet);
    }

    static void putIds(ByteBuffer bytes, List<Integer> ids) {
        bytes.putChar((char) ids.size());
        for (int id : ids) {
            bytes.putInt(id);
        }
    }

    static List<Integer> getIds(ByteBuffer bytes) {
        List<Integer> ids = new ArrayList<>();
        for (int left = bytes.getChar(); left > 0; left--) {
            ids.add(bytes.getInt());
        }
        return ids;
    }
}
