package dev.quorate.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Checkout;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;

class ManualIT {
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
    /** A back-quoted name in camel case, perhaps with a package before it or a member after it. */
    private static final Pattern QUOTED_CLASS = Pattern.compile("`(?:[a-z]+\\.)*([A-Z]\\w*[a-z]\\w*)(?:[#.]\\w+)?`");
    /** Imports count too, so that a page may name a class of the JDK or of Kafka that the code uses. */
    private static final Pattern DECLARED_OR_IMPORTED =
            Pattern.compile("\\b(?:(?:class|interface|enum|record) |import [\\w.]+\\.)([A-Z]\\w*)");

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<Path> pages = new ArrayList<>(
                List.of(Checkout.home().resolve("README.md"), Checkout.home().resolve("CHANGELOG.md")));
        pages.addAll(filesUnder("docs", ".md"));
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            for (MatchResult link :
                    LOCAL_LINK.matcher(Files.readString(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                String anchor = link.group(2);
                if (!Files.exists(target)
                        || (anchor != null && !anchorsOf(target).contains(anchor))) {
                    broken.add(page.getFileName() + ": " + link.group());
                }
            }
        }
        assertThat(pages).contains(Checkout.home().resolve("docs/internals/raft.md"));
        assertThat(broken).isEmpty();
    }

    @Test
    void everyClassThatThePagesOnTheCodeNameExists() throws IOException {
        Set<String> known = new HashSet<>();
        for (ApiKeys api : ApiKeys.values()) {
            known.add(api.name);
        }
        for (Path source : filesUnder("", ".java")) {
            known.addAll(namesIn(source, DECLARED_OR_IMPORTED));
        }
        List<Path> pages = new ArrayList<>(filesUnder("docs/internals", ".md"));
        pages.add(Checkout.home().resolve("docs/architecture.md"));
        List<String> named = new ArrayList<>();
        for (Path page : pages) {
            named.addAll(namesIn(page, QUOTED_CLASS));
            // A page's worked example may declare a class of its own.
            known.addAll(namesIn(page, DECLARED_OR_IMPORTED));
        }
        assertThat(named).contains("Platform");
        assertThat(named.stream().filter(name -> !known.contains(name))).isEmpty();
    }

    private static List<Path> filesUnder(String folder, String suffix) throws IOException {
        List<Path> files = new ArrayList<>();
        Files.walkFileTree(Checkout.home().resolve(folder), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                // Other tests create and delete files there while this one walks.
                boolean changes = directory.endsWith("target") || directory.endsWith(".git");
                return changes ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (file.toString().endsWith(suffix)) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return files;
    }

    private static List<String> namesIn(Path file, Pattern pattern) throws IOException {
        return pattern.matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static List<String> anchorsOf(Path page) throws IOException {
        return HEADING.matcher(Files.readString(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
