package dev.quorate.controller.config;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.catalog.config.ConfigChanges;
import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterConfigsResource;

/**
 * Bounds the stored values that one IncrementalAlterConfigs has to read again. A few bytes that append to a list stand
 * for the whole list, which is parsed, checked and written anew.
 */
final class RereadLimit {
    static final int MAX_CHARACTERS = 2 << 20;

    private RereadLimit() {}

    static void check(MetadataImage image, IncrementalAlterConfigsRequestData request) {
        long characters = 0;
        for (AlterConfigsResource resource : request.resources()) {
            characters += reread(image, resource);
            if (characters > MAX_CHARACTERS) {
                throw new PolicyViolationException("The request edits stored values of more than " + MAX_CHARACTERS
                        + " characters in all. Nothing was changed. Name fewer resources in each request.");
            }
        }
    }

    private static long reread(MetadataImage image, AlterConfigsResource resource) {
        byte type = resource.resourceType();
        long characters = 0;
        if (type == ConfigRecord.GROUP || type == ConfigRecord.CLIENT_METRICS) {
            // These are checked as a whole after any change.
            Map<String, String> stored = image.configs().of(type, resource.resourceName());
            for (String value : stored.values()) {
                characters += value.length();
            }
            return characters;
        }
        for (var config : resource.configs()) {
            if (config.configOperation() == ConfigChanges.APPEND
                    || config.configOperation() == ConfigChanges.SUBTRACT) {
                String value = image.configs().get(type, resource.resourceName(), config.name());
                characters += value == null ? 0 : value.length();
            }
        }
        return characters;
    }
}
