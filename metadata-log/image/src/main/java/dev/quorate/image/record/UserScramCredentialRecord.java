package dev.quorate.image.record;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sets a user's credential for one SCRAM mechanism. */
public record UserScramCredentialRecord(
        String name, byte mechanism, byte[] salt, byte[] storedKey, byte[] serverKey, int iterations)
        implements MetadataRecord {
    public static final byte SHA_256 = 1;
    public static final byte SHA_512 = 2;

    @Override
    public RecordType type() {
        return RecordType.USER_SCRAM_CREDENTIAL;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof UserScramCredentialRecord that
                && name.equals(that.name)
                && mechanism == that.mechanism
                && Arrays.equals(salt, that.salt)
                && Arrays.equals(storedKey, that.storedKey)
                && Arrays.equals(serverKey, that.serverKey)
                && iterations == that.iterations;
    }

    @Override
    public int hashCode() {
        return Objects.hash(
                name,
                mechanism,
                Arrays.hashCode(salt),
                Arrays.hashCode(storedKey),
                Arrays.hashCode(serverKey),
                iterations);
    }

    @Override
    public String toString() {
        return "UserScramCredentialRecord[name=" + name + ", mechanism=" + mechanism + ", iterations=" + iterations
                + ", keys=(hidden)]";
    }
}
