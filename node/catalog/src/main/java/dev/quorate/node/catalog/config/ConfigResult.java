package dev.quorate.node.catalog.config;

import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** What became of one resource in a request to alter configs, in a form that the responses of both APIs can take. */
public record ConfigResult(
        byte type, String name, Errors error, @Nullable String message) {
    public static ConfigResult done(byte type, String name) {
        return new ConfigResult(type, name, Errors.NONE, null);
    }

    public static ConfigResult refused(byte type, String name, ApiException cause) {
        return new ConfigResult(type, name, Errors.forException(cause), cause.getMessage());
    }

    public void addTo(IncrementalAlterConfigsResponseData response) {
        response.responses()
                .add(new IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse()
                        .setResourceType(type)
                        .setResourceName(name)
                        .setErrorCode(error.code())
                        .setErrorMessage(message));
    }

    public void addTo(AlterConfigsResponseData response) {
        response.responses()
                .add(new AlterConfigsResponseData.AlterConfigsResourceResponse()
                        .setResourceType(type)
                        .setResourceName(name)
                        .setErrorCode(error.code())
                        .setErrorMessage(message));
    }
}
