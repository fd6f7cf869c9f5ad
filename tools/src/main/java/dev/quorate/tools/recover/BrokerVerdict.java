package dev.quorate.tools.recover;

import dev.quorate.tools.cli.Fields;

/**
 * How one broker's copy of the metadata stands to the controllers'.
 *
 * @param detail full sentences, with the remedy if one is needed
 */
record BrokerVerdict(int brokerId, Verdict verdict, String detail) {
    Fields toFields() {
        return new Fields().with("id", brokerId).with("verdict", verdict).with("detail", detail);
    }

    /** The outcomes, by their names in JSON. */
    enum Verdict {
        SAME,
        DIFFERENT,
        HELD_BACK,
        NOT_COMPARED;

        boolean isFault() {
            return this == DIFFERENT || this == HELD_BACK;
        }
    }
}
