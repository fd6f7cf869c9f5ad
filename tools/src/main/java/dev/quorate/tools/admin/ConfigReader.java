package dev.quorate.tools.admin;

import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.Refusals;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.protocol.Errors;

/** Asks one node for configs. */
public record ConfigReader(ClusterClient client, HostPort node, boolean withSynonyms) {
    /** Each resource's entries in order of key, and the resources in order of name. */
    public Map<String, List<DescribeConfigsResourceResult>> read(byte type, List<String> names) {
        var request = new DescribeConfigsRequestData().setIncludeSynonyms(withSynonyms);
        for (String name : names) {
            request.resources()
                    .add(new DescribeConfigsResource()
                            .setResourceType(type)
                            .setResourceName(name)
                            .setConfigurationKeys(null));
        }
        var configs = new TreeMap<String, List<DescribeConfigsResourceResult>>();
        for (var result :
                client.callAt(node, Apis.DESCRIBE_CONFIGS, version -> request).results()) {
            // A long listing goes on past a topic that was deleted while it ran.
            if (names.size() == 1 || result.errorCode() != Errors.UNKNOWN_TOPIC_OR_PARTITION.code()) {
                Refusals.check(
                        "read the configs of '" + result.resourceName() + "'",
                        result.errorCode(),
                        result.errorMessage());
                result.configs().sort(Comparator.comparing(DescribeConfigsResourceResult::name));
                configs.put(result.resourceName(), result.configs());
            }
        }
        return configs;
    }
}
