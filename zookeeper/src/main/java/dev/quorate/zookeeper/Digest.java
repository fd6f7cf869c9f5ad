package dev.quorate.zookeeper;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.UUID;

/** Derives ids from content, so that every controller's import comes to the same ones. */
public final class Digest {
    private final MessageDigest sha;

    public Digest() {
        try {
            sha = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    public Digest add(byte[] part) {
        sha.update(ByteBuffer.allocate(Integer.BYTES).putInt(part.length).array());
        sha.update(part);
        return this;
    }

    public Digest add(String part) {
        return add(part.getBytes(StandardCharsets.UTF_8));
    }

    public UUID toId() {
        ByteBuffer hash = ByteBuffer.wrap(sha.digest());
        // The top bits are fixed so that the id is never a reserved one, and its text never begins with a dash.
        return new UUID(hash.getLong() >>> 2 | 1L << 62, hash.getLong());
    }
}
