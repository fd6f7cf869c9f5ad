package dev.quorate.image;

import dev.quorate.image.record.RemoveUserScramCredentialRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The SCRAM credentials. Mechanisms are the constants of {@link UserScramCredentialRecord}. */
public final class ScramCredentials {
    static final ScramCredentials EMPTY = new ScramCredentials(
            Trie.keyedBy(credential -> keyOf(credential.name(), credential.mechanism()), HeapBytes::of));

    private final Trie<String, UserScramCredentialRecord> credentials;

    private ScramCredentials(Trie<String, UserScramCredentialRecord> credentials) {
        this.credentials = credentials;
    }

    public @Nullable UserScramCredentialRecord get(String user, byte mechanism) {
        return credentials.get(keyOf(user, mechanism));
    }

    public Collection<UserScramCredentialRecord> all() {
        return credentials;
    }

    ScramCredentials with(UserScramCredentialRecord credential, EditToken token) {
        return new ScramCredentials(credentials.with(credential, token));
    }

    ScramCredentials without(RemoveUserScramCredentialRecord removal, EditToken token) {
        return new ScramCredentials(credentials.without(keyOf(removal.name(), removal.mechanism()), token));
    }

    long heapBytes() {
        return credentials.heapBytes();
    }

    long bytesNotIn(ScramCredentials other) {
        return credentials.bytesNotIn(other.credentials);
    }

    void changesTo(ScramCredentials newer, Consumer<Change<UserScramCredentialRecord>> sink) {
        credentials.changesTo(newer.credentials, sink);
    }

    private static String keyOf(String user, byte mechanism) {
        return mechanism + ":" + user;
    }
}
