package dev.quorate.system.differential;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/**
 * A response without what two correct controllers may word, number or order differently.
 *
 * @param errors every error in it, at any depth
 */
record Reply(String content, Set<Errors> errors) {
    static final Reply DISCONNECTED = new Reply("(the connection was closed)", Set.of(Errors.NETWORK_EXCEPTION));

    private static final int SHOWN_CHARACTERS = 200;
    private static final Set<String> IGNORED = Set.of(
            "errorMessage",
            "documentation",
            "throttleTimeMs",
            "brokerEpoch",
            "topicId",
            "tokenId",
            "hmac",
            "issueTimestampMs",
            "expiryTimestampMs",
            "maxTimestampMs");
    /** Their results match the request's entries by position. */
    private static final Set<Class<?>> POSITIONAL = Set.of(CreateAclsResponseData.class, DeleteAclsResponseData.class);

    private static final ClassValue<Method> TO_JSON = new ClassValue<>() {
        @Override
        protected Method computeValue(Class<?> type) {
            try {
                return Class.forName(type.getName() + "JsonConverter").getMethod("write", type, short.class);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(type + " has no JSON form", e);
            }
        }
    };

    static Reply of(ApiMessage response, short version) {
        if (response instanceof DescribeClusterResponseData cluster) {
            // Each controller has its own port, and registers itself in its own time.
            cluster.brokers().removeIf(controller -> controller.brokerId() == Contestant.NODE_ID);
            cluster.setControllerId(0);
        }
        JsonNode json;
        try {
            json = (JsonNode) TO_JSON.get(response.getClass()).invoke(null, response, version);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot write " + response, e);
        }
        Errors overall = Errors.forCode(json.path("errorCode").shortValue());
        if (overall != Errors.NONE) {
            // The other fields of a refusal are padding.
            return new Reply(overall.name(), Set.of(overall));
        }
        Set<Errors> errors = new TreeSet<>();
        return new Reply(canonical(json, POSITIONAL.contains(response.getClass()), errors), errors);
    }

    /** The stretch of this reply around its first difference from the other. */
    String near(Reply other) {
        int at = Math.max(0, Arrays.mismatch(content.toCharArray(), other.content.toCharArray()));
        return content.substring(Math.max(0, at - SHOWN_CHARACTERS), Math.min(content.length(), at + SHOWN_CHARACTERS));
    }

    boolean succeeded() {
        return errors.isEmpty();
    }

    private static String canonical(JsonNode json, boolean keepOrder, Set<Errors> errors) {
        List<String> parts = new ArrayList<>();
        if (json instanceof ObjectNode object) {
            for (var field : object.properties()) {
                if (field.getKey().equals("errorCode") && field.getValue().asInt() != 0) {
                    Errors error = Errors.forCode(field.getValue().shortValue());
                    errors.add(error);
                    parts.add(error.name());
                } else if (!IGNORED.contains(field.getKey())) {
                    parts.add(field.getKey() + "=" + canonical(field.getValue(), keepOrder, errors));
                }
            }
            return "{" + String.join(" ", parts) + "}";
        }
        if (json instanceof ArrayNode array) {
            array.forEach(element -> parts.add(canonical(element, false, errors)));
            if (!keepOrder && array.path(0).isObject()) {
                Collections.sort(parts);
            }
            return parts.toString();
        }
        return json.toString();
    }
}
