package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import java.util.Objects;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;

final class MetadataApi extends Api<MetadataRequestData, MetadataResponseData> {
    MetadataApi() {
        super(3, "Metadata", new Versions(0, 13, 9), Access.PER_RESOURCE);
    }

    @Override
    protected MetadataResponseData refuse(MetadataRequestData request, Refusal refusal) {
        var results = each(
                request.topics(),
                topic -> new MetadataResponseTopic()
                        .setName(Objects.requireNonNullElse(topic.name(), ""))
                        .setTopicId(topic.topicId())
                        .setErrorCode(refusal.code()));
        var response = new MetadataResponseData().setErrorCode(refusal.code());
        fill(response.topics(), results);
        return response;
    }
}
