package dev.quorate.image;

import dev.quorate.image.record.DelegationTokenRecord;
import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The delegation tokens. */
public final class DelegationTokens {
    public static final DelegationTokens EMPTY =
            new DelegationTokens(Trie.keyedBy(DelegationTokenRecord::tokenId, HeapBytes::of));

    private final Trie<String, DelegationTokenRecord> tokens;

    private DelegationTokens(Trie<String, DelegationTokenRecord> tokens) {
        this.tokens = tokens;
    }

    public @Nullable DelegationTokenRecord get(String tokenId) {
        return tokens.get(tokenId);
    }

    public Collection<DelegationTokenRecord> all() {
        return tokens;
    }

    DelegationTokens with(DelegationTokenRecord token, EditToken edit) {
        return new DelegationTokens(tokens.with(token, edit));
    }

    DelegationTokens without(String tokenId, EditToken edit) {
        return new DelegationTokens(tokens.without(tokenId, edit));
    }

    long heapBytes() {
        return tokens.heapBytes();
    }

    long bytesNotIn(DelegationTokens other) {
        return tokens.bytesNotIn(other.tokens);
    }

    /** As {@link ImageChanges#tokens}, for a caller that should not keep a whole image alive. */
    public void changesTo(DelegationTokens newer, Consumer<Change<DelegationTokenRecord>> sink) {
        tokens.changesTo(newer.tokens, sink);
    }
}
