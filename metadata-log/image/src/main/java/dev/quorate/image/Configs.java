package dev.quorate.image;

import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.MetadataRecord;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The dynamic configs. Resource types are the constants of {@link ConfigRecord}. */
public final class Configs {
    private static final Trie<String, Resource> NO_RESOURCES = Trie.keyedBy(Resource::name, Resource::heapBytes);

    static final Configs EMPTY = new Configs(Trie.keyedBy(OfType::type, OfType::heapBytes));

    private final Trie<Byte, OfType> types;

    private record Resource(String name, NameMap<String> values, int heapBytes) {}

    private record OfType(byte type, Trie<String, Resource> resources, long heapBytes) {}

    private Configs(Trie<Byte, OfType> types) {
        this.types = types;
    }

    /** One resource's configs, sorted by name; empty if it has none. Values may be secret. */
    public Map<String, String> of(byte type, String resourceName) {
        return valuesOf(resources(type).get(resourceName));
    }

    public @Nullable String get(byte type, String resourceName, String key) {
        return of(type, resourceName).get(key);
    }

    /** Visits each resource of the type that has any config, with its name. */
    public void forEach(byte type, BiConsumer<String, Map<String, String>> action) {
        resources(type).forEach(resource -> action.accept(resource.name, resource.values));
    }

    /** @param sharedName equal to the record's resource name; kept in its place to save a copy of the text */
    Configs with(ConfigRecord record, String sharedName, RecentConfigEdits edits, EditToken token) {
        byte type = record.resourceType();
        Trie<String, Resource> resources = resources(type);
        Resource before = resources.get(sharedName);
        NameMap<String> values = edits.apply(valuesOf(before), record.name(), record.value());
        if (values.isEmpty()) {
            return without(type, sharedName, token);
        }
        long bytes = (before == null ? HeapBytes.ofConfigResource(type, sharedName) : before.heapBytes)
                + HeapBytes.ofConfig(type, record.name(), record.value())
                - HeapBytes.ofConfig(type, record.name(), valuesOf(before).get(record.name()));
        var resource = new Resource(sharedName, values, (int) Math.min(bytes, Integer.MAX_VALUE));
        return with(type, resources.with(resource, token), token);
    }

    Configs without(byte type, String resourceName, EditToken token) {
        Trie<String, Resource> resources = resources(type);
        return resources.get(resourceName) == null ? this : with(type, resources.without(resourceName, token), token);
    }

    private Configs with(byte type, Trie<String, Resource> resources, EditToken token) {
        return new Configs(
                resources.isEmpty()
                        ? types.without(type, token)
                        : types.with(new OfType(type, resources, resources.heapBytes()), token));
    }

    long heapBytes() {
        return types.heapBytes();
    }

    long bytesNotIn(Configs other) {
        return types.bytesNotIn(other.types, (own, theirs) -> own.resources.bytesNotIn(other.resources(own.type)));
    }

    void forEachRecord(Consumer<? super MetadataRecord> sink) {
        for (OfType ofType : types) {
            for (Resource resource : ofType.resources) {
                resource.values.forEach(
                        (key, value) -> sink.accept(new ConfigRecord(ofType.type, resource.name, key, value)));
            }
        }
    }

    void changesTo(Configs newer, Consumer<Change<ConfigRecord>> sink) {
        types.changesTo(newer.types, ofType -> {
            byte type = ofType.latest().type;
            resources(type).changesTo(newer.resources(type), resource -> {
                String name = resource.latest().name;
                valuesOf(resource.before())
                        .changesTo(
                                valuesOf(resource.after()),
                                (key, value) -> new ConfigRecord(type, name, key, value),
                                sink);
            });
        });
    }

    private Trie<String, Resource> resources(byte type) {
        OfType ofType = types.get(type);
        return ofType == null ? NO_RESOURCES : ofType.resources;
    }

    private static NameMap<String> valuesOf(@Nullable Resource resource) {
        return resource == null ? NameMap.empty() : resource.values;
    }
}
