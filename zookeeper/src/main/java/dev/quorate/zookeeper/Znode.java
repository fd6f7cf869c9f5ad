package dev.quorate.zookeeper;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * One znode. What cannot be read throws {@link UnreadableException}, which never quotes the data: it may be a secret.
 *
 * @param lastChange the transaction that last changed its data or its list of children
 */
record Znode(String path, byte[] data, int version, int childCount, long lastChange) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static String nameOf(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    String name() {
        return nameOf(path);
    }

    /** @param newestFormat the last value of its "version" field whose meaning is known */
    JsonNode json(int newestFormat) {
        JsonNode json;
        try {
            json = JSON.readTree(data);
        } catch (IOException e) {
            throw new UnreadableException("is not JSON");
        }
        if (!json.isObject()) {
            throw new UnreadableException("is not a JSON object");
        }
        if (json.path("version").asInt() > newestFormat) {
            throw new UnreadableException("is in format " + json.path("version").asInt() + ", newer than Kafka 3.9's");
        }
        return json;
    }

    /** The settings of a znode under /config, in order. One that only holds children has none. */
    Map<String, String> config() {
        Map<String, String> config = new TreeMap<>();
        if (data.length > 0) {
            JsonNode map = object(json(1), "config");
            map.fieldNames().forEachRemaining(key -> config.put(key, text(map, key)));
        }
        return config;
    }

    static JsonNode object(JsonNode parent, String field) {
        return field(parent, field, JsonNode::isObject, "object");
    }

    static JsonNode array(JsonNode parent, String field) {
        return field(parent, field, JsonNode::isArray, "list");
    }

    static String text(JsonNode parent, String field) {
        return field(parent, field, JsonNode::isTextual, "text").textValue();
    }

    static int integer(JsonNode parent, String field) {
        return field(parent, field, JsonNode::isInt, "number").intValue();
    }

    /** Kafka writes some of these as text. */
    static long number(JsonNode parent, String field) {
        return Long.parseLong(field(parent, field, value -> value.asText().matches("-?\\d{1,19}"), "number")
                .asText());
    }

    static List<Integer> brokers(JsonNode parent, String field) {
        List<Integer> ids = new ArrayList<>();
        for (JsonNode id : array(parent, field)) {
            if (!id.isInt() || id.intValue() < 0 || ids.contains(id.intValue())) {
                throw new UnreadableException("has a bad or repeated broker id in '" + field + "'");
            }
            ids.add(id.intValue());
        }
        return ids;
    }

    static String percentDecoded(String text) {
        return URLDecoder.decode(text, StandardCharsets.UTF_8);
    }

    private static JsonNode field(JsonNode parent, String field, Predicate<JsonNode> fits, String kind) {
        JsonNode value = parent.path(field);
        if (!fits.test(value)) {
            throw new UnreadableException("has no " + kind + " '" + field + "'");
        }
        return value;
    }
}
