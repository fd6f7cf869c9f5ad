package dev.quorate.system.differential;

import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.jspecify.annotations.Nullable;

/** One request, sent directly or in an Envelope on behalf of a principal. */
record Step(ApiMessage request, short version, @Nullable KafkaPrincipal forwardedFor) {
    static Step direct(ApiMessage request) {
        return new Step(request, request.highestSupportedVersion(), null);
    }

    ApiMessageType api() {
        return ApiMessageType.fromApiKey(request.apiKey());
    }
}
