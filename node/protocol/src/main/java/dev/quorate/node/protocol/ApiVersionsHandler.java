package dev.quorate.node.protocol;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.codec.RequestHeader;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.message.ApiVersionsResponseData.FinalizedFeatureKey;
import org.apache.kafka.common.message.ApiVersionsResponseData.SupportedFeatureKey;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Tells a peer which APIs a router serves, and which features this node has. */
public final class ApiVersionsHandler implements Handler<ApiVersionsRequestData, ApiVersionsResponseData> {
    private static final int FIRST_WITH_SOFTWARE = 3;
    private static final int FIRST_WITH_LEVEL_ZERO = 4;

    private final Router router;
    private final Supplier<Features> features;
    private final Supplier<@Nullable ApiVersionsResponseData> controllerVersions;

    private ApiVersionsHandler(
            Router router,
            Supplier<Features> features,
            Supplier<@Nullable ApiVersionsResponseData> controllerVersions) {
        this.router = router;
        this.features = features;
        this.controllerVersions = controllerVersions;
    }

    /** Serves ApiVersions, and the two SASL APIs for the case that no authentication is in progress. */
    public static void mount(Router router, Supplier<Features> features) {
        mount(router, features, () -> null);
    }

    /** For a broker, which offers only those versions of forwarded APIs that the controller, once known, speaks too. */
    public static void mount(
            Router router,
            Supplier<Features> features,
            Supplier<@Nullable ApiVersionsResponseData> controllerVersions) {
        router.serve(Apis.API_VERSIONS, new ApiVersionsHandler(router, features, controllerVersions));
        router.serve(Apis.SASL_HANDSHAKE, ApiVersionsHandler::refuseSasl);
        router.serve(Apis.SASL_AUTHENTICATE, ApiVersionsHandler::refuseSasl);
    }

    private static void refuseSasl(Call<?, ?> call) {
        call.refuse(
                Errors.ILLEGAL_SASL_STATE,
                "No SASL exchange is expected on this " + call.caller().securityProtocol() + " connection.");
    }

    /** The reply that lets a newer peer try again with a version that we know; null for any other request. */
    public static @Nullable ByteBuffer replyIfTooNew(RequestHeader header) {
        var api = Apis.API_VERSIONS;
        if (header.apiKey() != api.key() || header.version() <= api.maxVersion()) {
            return null;
        }
        var response = new ApiVersionsResponseData().setErrorCode(Errors.UNSUPPORTED_VERSION.code());
        response.apiKeys().add(rangeOf(api));
        return Frames.response(api, (short) 0, header.correlationId(), response);
    }

    @Override
    public void handle(Call<ApiVersionsRequestData, ApiVersionsResponseData> call) {
        if (!isValid(call.data(), call.version())) {
            call.refuse(Errors.INVALID_REQUEST, null);
            return;
        }
        var response = new ApiVersionsResponseData();
        addApis(response);
        addFeatures(response, call.version());
        call.reply(response);
    }

    private static boolean isValid(ApiVersionsRequestData request, short version) {
        return version < FIRST_WITH_SOFTWARE
                || (isLabel(request.clientSoftwareName())
                        && isLabel(request.clientSoftwareVersion())
                        && (request.clusterId() == null) == (request.nodeId() == -1));
    }

    /** Letters and digits, with dots and dashes only between them. */
    private static boolean isLabel(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean inside = i > 0 && i < text.length() - 1;
            if (!(c < 128 && Character.isLetterOrDigit(c)) && !(inside && (c == '.' || c == '-'))) {
                return false;
            }
        }
        return !text.isEmpty();
    }

    private void addApis(ApiVersionsResponseData response) {
        ApiVersionsResponseData controller = controllerVersions.get();
        for (Router.Route<?, ?> route : router.routes()) {
            ApiVersion range = rangeOf(route.api());
            if (controller != null && route.api().isForwardable()) {
                ApiVersion theirs = controller.apiKeys().find(range.apiKey());
                if (theirs == null) {
                    continue;
                }
                range.setMinVersion((short) Math.max(range.minVersion(), theirs.minVersion()));
                range.setMaxVersion((short) Math.min(range.maxVersion(), theirs.maxVersion()));
            }
            if (range.minVersion() <= range.maxVersion()) {
                response.apiKeys().add(range);
            }
        }
    }

    private void addFeatures(ApiVersionsResponseData response, short version) {
        Features now = features.get();
        for (Features.Supported feature : now.supported()) {
            // Older clients throw on a range that starts at 0.
            if (feature.min() > 0 || version >= FIRST_WITH_LEVEL_ZERO) {
                response.supportedFeatures()
                        .add(new SupportedFeatureKey()
                                .setName(feature.name())
                                .setMinVersion(feature.min())
                                .setMaxVersion(feature.max()));
            }
        }
        for (Map.Entry<String, Short> feature : now.finalized().entrySet()) {
            short level = feature.getValue();
            if (level > 0) {
                response.finalizedFeatures()
                        .add(new FinalizedFeatureKey()
                                .setName(feature.getKey())
                                .setMinVersionLevel(level)
                                .setMaxVersionLevel(level));
            }
        }
        response.setFinalizedFeaturesEpoch(now.finalizedEpoch());
    }

    private static ApiVersion rangeOf(Api<?, ?> api) {
        return new ApiVersion()
                .setApiKey(api.key())
                .setMinVersion(api.minVersion())
                .setMaxVersion(api.maxVersion());
    }
}
