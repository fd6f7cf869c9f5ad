package dev.quorate.image.record;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Whom a quota applies to: a user, a client id, both, or an address. Parts are kept sorted by type. */
public record QuotaEntity(List<Part> parts) {
    public static final String USER = "user";
    public static final String CLIENT_ID = "client-id";
    public static final String IP = "ip";

    /** A null name stands for the default of that type. */
    public record Part(String type, @Nullable String name) {}

    /** Where a type is repeated, its last part counts, as in Kafka. */
    public QuotaEntity {
        Map<String, Part> byType = new TreeMap<>();
        for (Part part : parts) {
            byType.put(part.type(), part);
        }
        parts = List.copyOf(byType.values());
    }

    public static QuotaEntity of(String type, @Nullable String name) {
        return new QuotaEntity(List.of(new Part(type, name)));
    }

    public @Nullable Part part(String type) {
        for (Part part : parts) {
            if (part.type().equals(type)) {
                return part;
            }
        }
        return null;
    }

    /**
     * Returns the text by which maps hold this entity, because a hash map can order strings when a request makes them
     * collide. Lengths keep the text of different entities different, whatever their names hold.
     */
    public String key() {
        var key = new StringBuilder();
        for (Part part : parts) {
            String name = part.name();
            key.append(part.type().length()).append(':').append(part.type());
            key.append(name == null ? "-" : name.length() + ":" + name);
        }
        return key.toString();
    }
}
