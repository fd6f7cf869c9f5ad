package dev.quorate.image;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * A key's path through a {@link Trie}, five bits a level. The first levels come from its ordinary hash code. Anyone
 * can make those collide, so deeper levels come from SHA-256 of its text: a path stays short whatever the names, and
 * is the same in every process.
 */
final class TrieHash {
    private static final int BITS = 5;
    private static final int MASK = (1 << BITS) - 1;
    private static final int CHEAP_LEVELS = Integer.SIZE / BITS;

    private TrieHash() {}

    static int of(Object key) {
        int hash = key.hashCode() * 0x9E3779B9;
        return hash ^ (hash >>> 15);
    }

    /** The key's branch at this depth, as a single set bit. */
    static int branch(Object key, int hash, int depth) {
        int digit = depth < CHEAP_LEVELS ? hash >>> (depth * BITS) : digest(key)[depth - CHEAP_LEVELS];
        return 1 << (digit & MASK);
    }

    private static byte[] digest(Object key) {
        String text = key.toString();
        // UTF-16 code units, because an encoder would map different broken strings to the same bytes.
        ByteBuffer units = ByteBuffer.allocate(text.length() * Character.BYTES);
        units.asCharBuffer().put(text);
        try {
            return MessageDigest.getInstance("SHA-256").digest(units.array());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
