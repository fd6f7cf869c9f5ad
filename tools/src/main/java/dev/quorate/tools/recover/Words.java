package dev.quorate.tools.recover;

import dev.quorate.image.MetadataImage;

/** Phrases that several reports share. */
final class Words {
    private Words() {}

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    static String size(MetadataImage image) {
        return count(image.topics().count(), "topic") + " with "
                + count(image.topics().partitionCount(), "partition");
    }
}
