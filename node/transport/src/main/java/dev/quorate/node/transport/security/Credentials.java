package dev.quorate.node.transport.security;

import dev.quorate.image.MetadataImage;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The metadata that logins are checked against. Any thread may ask. */
public interface Credentials {
    /** The committed image or, until there is one, what the local disk holds. */
    MetadataImage image();

    /** Once true, it stays true. */
    boolean isCommitted();

    static Credentials of(Supplier<MetadataImage> image, BooleanSupplier isCommitted) {
        return new Credentials() {
            @Override
            public MetadataImage image() {
                return image.get();
            }

            @Override
            public boolean isCommitted() {
                return isCommitted.getAsBoolean();
            }
        };
    }
}
