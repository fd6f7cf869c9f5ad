package dev.quorate.node.catalog.credential;

import dev.quorate.image.record.UserScramCredentialRecord;
import java.security.GeneralSecurityException;
import java.util.OptionalInt;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.jspecify.annotations.Nullable;

/** What a new SCRAM credential must be, whether a client, {@code configs} or {@code storage format} makes it. */
public final class ScramRules {
    private ScramRules() {}

    public static boolean allowsIterations(ScramMechanism mechanism, int iterations) {
        return iterations >= mechanism.minIterations() && iterations <= mechanism.maxIterations();
    }

    /** For a message, as in "4096 to 16384". */
    public static String iterationRange(ScramMechanism mechanism) {
        return mechanism.minIterations() + " to " + mechanism.maxIterations();
    }

    /** The iterations that a user typed, or the fewest if null. Empty if they are no number or not allowed. */
    public static OptionalInt parseIterations(ScramMechanism mechanism, @Nullable String text) {
        int iterations =
                text == null ? mechanism.minIterations() : text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        return allowsIterations(mechanism, iterations) ? OptionalInt.of(iterations) : OptionalInt.empty();
    }

    /** The record holds only keys that are derived from the salted password, so that nobody can log in with it. */
    public static UserScramCredentialRecord credential(
            String user, ScramMechanism mechanism, byte[] salt, byte[] saltedPassword, int iterations)
            throws GeneralSecurityException {
        var formatter = new ScramFormatter(mechanism);
        byte[] storedKey = formatter.storedKey(formatter.clientKey(saltedPassword));
        return new UserScramCredentialRecord(
                user, mechanism.type(), salt, storedKey, formatter.serverKey(saltedPassword), iterations);
    }
}
