package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.message.UpdateFeaturesResponseData;

final class UpdateFeaturesApi extends Api<UpdateFeaturesRequestData, UpdateFeaturesResponseData> {
    UpdateFeaturesApi() {
        super(
                57,
                "UpdateFeatures",
                new Versions(0, 2, 0),
                Access.CLUSTER_ALTER,
                Trait.FORWARDED_WRITE,
                Trait.ADMITTED_WHEN_FULL);
    }

    @Override
    protected long countItems(UpdateFeaturesRequestData request) {
        return request.featureUpdates().size();
    }
}
