package dev.quorate.harness;

import java.util.Collection;
import java.util.List;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterableConfig;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;

/** The requests that most tests send. */
public final class Requests {
    private static final int TIMEOUT_MS = 60_000;

    private Requests() {}

    public static DescribeQuorumRequestData describeQuorum() {
        return new DescribeQuorumRequestData()
                .setTopics(List.of(new DescribeQuorumRequestData.TopicData()
                        .setTopicName("__cluster_metadata")
                        .setPartitions(List.of(new DescribeQuorumRequestData.PartitionData()))));
    }

    public static CreateTopicsRequestData createTopics(List<String> names, int partitions, int replicas) {
        CreateTopicsRequestData request = new CreateTopicsRequestData().setTimeoutMs(TIMEOUT_MS);
        for (String name : names) {
            request.topics()
                    .add(new CreatableTopic()
                            .setName(name)
                            .setNumPartitions(partitions)
                            .setReplicationFactor((short) replicas));
        }
        return request;
    }

    public static IncrementalAlterConfigsRequestData setTopicConfig(String topic, String key, String value) {
        return setConfig(ConfigResource.Type.TOPIC, topic, key, value);
    }

    public static IncrementalAlterConfigsRequestData setConfig(
            ConfigResource.Type type, String name, String key, String value) {
        AlterConfigsResource resource =
                new AlterConfigsResource().setResourceType(type.id()).setResourceName(name);
        resource.configs().add(new AlterableConfig().setName(key).setValue(value));
        IncrementalAlterConfigsRequestData request = new IncrementalAlterConfigsRequestData();
        request.resources().add(resource);
        return request;
    }

    public static DescribeConfigsRequestData describeTopicConfig(Collection<String> topics, String key) {
        return describeConfig(ConfigResource.Type.TOPIC, topics, key);
    }

    public static DescribeConfigsRequestData describeConfig(
            ConfigResource.Type type, Collection<String> names, String key) {
        return new DescribeConfigsRequestData()
                .setResources(names.stream()
                        .map(name -> new DescribeConfigsResource()
                                .setResourceType(type.id())
                                .setResourceName(name)
                                .setConfigurationKeys(List.of(key)))
                        .toList());
    }

    public static DescribeAclsRequestData describeAllAcls() {
        return new DescribeAclsRequestData()
                .setResourceTypeFilter(ResourceType.ANY.code())
                .setResourceNameFilter(null)
                .setPatternTypeFilter(PatternType.ANY.code())
                .setPrincipalFilter(null)
                .setHostFilter(null)
                .setOperation(AclOperation.ANY.code())
                .setPermissionType(AclPermissionType.ANY.code());
    }
}
