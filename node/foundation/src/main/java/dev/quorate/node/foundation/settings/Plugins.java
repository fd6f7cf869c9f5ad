package dev.quorate.node.foundation.settings;

import java.lang.reflect.InvocationTargetException;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.utils.Utils;

/** Loads classes that settings name. The launcher puts {@code plugins/} and {@code CLASSPATH} on the class path. */
public final class Plugins {
    private Plugins() {}

    /** The plug-in that {@code key} names, if any, configured with all the node's settings. */
    public static <T> Optional<T> load(RawSettings raw, String key, Class<T> type) {
        Optional<String> className = raw.text(key);
        return className.isEmpty() ? Optional.empty() : Optional.of(load(key, className.get(), type, raw.asMap()));
    }

    /** Makes an instance, and hands it {@code configs} if it is {@link Configurable}. */
    public static <T> T load(String key, String className, Class<T> type, Map<String, ?> configs) {
        String subject = key + " names " + className + ", which ";
        try {
            Class<?> found = Class.forName(className, true, Utils.getContextOrKafkaClassLoader());
            if (!type.isAssignableFrom(found)) {
                throw new SettingsException(subject + "does not implement " + type.getName() + ". Name one that does.");
            }
            T plugin = type.cast(found.getConstructor().newInstance());
            if (plugin instanceof Configurable configurable) {
                configurable.configure(configs);
            }
            return plugin;
        } catch (ClassNotFoundException e) {
            throw new SettingsException(
                    subject + "is not on the class path. Put its jar in the plugins directory, or in CLASSPATH.", e);
        } catch (LinkageError e) {
            throw new SettingsException(
                    subject + "cannot be loaded (" + e + "). Put the jars that it needs in the plugins directory.", e);
        } catch (InvocationTargetException e) {
            throw new SettingsException(subject + "failed to start (" + e.getCause() + "). Check its settings.", e);
        } catch (ReflectiveOperationException e) {
            throw new SettingsException(subject + "needs a public constructor without parameters. Add one.", e);
        } catch (SettingsException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new SettingsException(subject + "failed to start (" + e + "). Check its settings.", e);
        }
    }
}
