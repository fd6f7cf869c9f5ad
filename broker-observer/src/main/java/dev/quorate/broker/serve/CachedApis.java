package dev.quorate.broker.serve;

import dev.quorate.broker.forward.AutoCreation;
import dev.quorate.broker.work.CallRunner;
import dev.quorate.image.MetadataImage;
import dev.quorate.node.catalog.acl.DescribeAcls;
import dev.quorate.node.catalog.config.DescribeClientQuotas;
import dev.quorate.node.catalog.config.DescribeConfigs;
import dev.quorate.node.catalog.config.ListConfigResources;
import dev.quorate.node.catalog.credential.DescribeDelegationTokens;
import dev.quorate.node.catalog.credential.DescribeScramCredentials;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.api.Apis;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;

/** The requests that a broker or an observer answers by itself, also while no controller is running. */
public final class CachedApis {
    private CachedApis() {}

    /** One Metadata reply may take a quarter of the heap. */
    public static void mount(
            CachedRoutes routes, NodeSettings settings, ServingNode self, AutoCreation autoCreation, long heapBytes) {
        int maxReplyBytes = (int) Math.min(heapBytes / 4, Integer.MAX_VALUE / 2);
        var views = new ListenerViews(self);
        var metadata = new MetadataHandler(self, views, autoCreation, maxReplyBytes);
        routes.serve(Apis.METADATA, (image, call) -> answer(routes, metadata, image, call));
        routes.search(
                Apis.DESCRIBE_TOPIC_PARTITIONS,
                new TopicPartitionsQuery(views, settings.broker().maxPartitionsPerResponse()));
        routes.lookUp(Apis.DESCRIBE_CLUSTER, new ClusterQuery(self, views));
        routes.lookUp(Apis.DESCRIBE_CONFIGS, new DescribeConfigs(settings));
        routes.search(Apis.LIST_CONFIG_RESOURCES, new ListConfigResources());
        routes.search(Apis.DESCRIBE_CLIENT_QUOTAS, new DescribeClientQuotas());
        routes.search(Apis.DESCRIBE_ACLS, new DescribeAcls(settings.authorizer()));
        routes.search(Apis.DESCRIBE_USER_SCRAM_CREDENTIALS, new DescribeScramCredentials());
        routes.search(
                Apis.DESCRIBE_DELEGATION_TOKEN,
                new DescribeDelegationTokens(settings.controller().tokens()));
        DataApiRefusals.mount(routes, new Coordinators(views));
    }

    private static void answer(
            CachedRoutes routes,
            MetadataHandler metadata,
            MetadataImage image,
            Call<MetadataRequestData, MetadataResponseData> call) {
        if (CallRunner.isSmall(call) && MetadataHandler.isQuick(image, call)) {
            metadata.answer(image, call);
        } else {
            routes.inBackground(call, metadata::answer);
        }
    }
}
