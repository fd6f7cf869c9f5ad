package dev.quorate.monitor;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gauges as JMX beans, under Kafka's names. Those name no node, so a second node in one JVM goes without. */
final class JmxGauges implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JmxGauges.class);

    private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    private final List<ObjectName> registered = new ArrayList<>();

    JmxGauges(List<Gauge> gauges) {
        Map<String, Map<String, Gauge>> byBean = new LinkedHashMap<>();
        for (Gauge gauge : gauges) {
            byBean.computeIfAbsent(gauge.bean(), name -> new LinkedHashMap<>()).put(gauge.attribute(), gauge);
        }
        byBean.forEach((name, attributes) -> {
            try {
                registered.add(server.registerMBean(new Bean(attributes), new ObjectName(name))
                        .getObjectName());
            } catch (JMException e) {
                LOG.debug("{} is not published", name, e);
            }
        });
    }

    @Override
    public void close() {
        for (ObjectName name : registered) {
            try {
                server.unregisterMBean(name);
            } catch (JMException e) {
                LOG.debug("{} was already gone", name, e);
            }
        }
    }

    private record Bean(Map<String, Gauge> attributes) implements DynamicMBean {
        @Override
        public Object getAttribute(String name) throws AttributeNotFoundException {
            Gauge gauge = attributes.get(name);
            if (gauge == null) {
                throw new AttributeNotFoundException(name);
            }
            return gauge.value().getAsDouble();
        }

        @Override
        public AttributeList getAttributes(String[] names) {
            var found = new AttributeList();
            for (String name : names) {
                Gauge gauge = attributes.get(name);
                if (gauge != null) {
                    found.add(new Attribute(name, gauge.value().getAsDouble()));
                }
            }
            return found;
        }

        @Override
        public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
            throw new AttributeNotFoundException(attribute.getName() + " is read-only");
        }

        @Override
        public AttributeList setAttributes(AttributeList ignored) {
            return new AttributeList();
        }

        @Override
        public Object invoke(String operation, Object[] arguments, String[] signature) throws ReflectionException {
            throw new ReflectionException(new NoSuchMethodException(operation));
        }

        @Override
        public MBeanInfo getMBeanInfo() {
            MBeanAttributeInfo[] described = attributes.values().stream()
                    .map(gauge -> new MBeanAttributeInfo(gauge.attribute(), "double", gauge.help(), true, false, false))
                    .toArray(MBeanAttributeInfo[]::new);
            return new MBeanInfo(Bean.class.getName(), "Quorate", described, null, null, null);
        }
    }
}
