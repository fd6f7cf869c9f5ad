package dev.quorate.node.protocol;

import org.apache.kafka.common.errors.InvalidRequestException;
import org.jspecify.annotations.Nullable;

/** Stops the building of an answer that would not fit the heap, as when a request names one large thing many times. */
public final class AnswerBudget {
    static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 4;

    /** A small generated structure, with its list and its share of the encoded reply. */
    private static final int ITEM_BYTES = 128;

    private long items;

    /** For text that an item carries, which is held again as bytes and in the encoded reply. */
    public void spendOnText(@Nullable String text) {
        spend(text == null ? 0 : 3 * text.length() / ITEM_BYTES);
    }

    /** Throws {@link InvalidRequestException}, which is meant to refuse the whole request. */
    public void spend(int moreItems) {
        items += moreItems;
        if (items > MAX_BYTES / ITEM_BYTES) {
            throw new InvalidRequestException("The answer would have more than " + MAX_BYTES / ITEM_BYTES
                    + " items. Ask for less in each request, or give this node a larger heap.");
        }
    }
}
