package io.linekeeper.local.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.linekeeper.job.config.ConfigException;
import io.linekeeper.job.config.Spelling;
import io.linekeeper.job.kafka.TopicException;
import io.linekeeper.local.LocalException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.ResourceBundle;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. */
@Command(
    name = "linekeeper",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Linekeeper.Version.class,
    sortOptions = false,
    usageHelpWidth = 100,
    description = "Mirrors live sports feeds into Kafka, and says when a topic can be trusted.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  linekeeper demo",
      "  linekeeper check feeds.yaml --online",
      "  linekeeper probe feeds.yaml nba-odds",
      "  linekeeper run feeds.yaml",
      "  linekeeper table --help"
    },
    subcommands = {
      DemoCommand.class,
      RunCommand.class,
      StatusCommand.class,
      TableCommand.class,
      PricesCommand.class,
      ExplainCommand.class,
      BoardCommand.class,
      CheckCommand.class,
      ProbeCommand.class,
      TopicsCommand.class,
      ResyncCommand.class,
      ReplayCommand.class,
      SimulateCommand.class
    })
public final class Linekeeper {
  private Linekeeper() {}

  public static void main(String[] args) {
    // Not System.out, which hides a closed pipe and encodes by the locale.
    StandardOutput stream = new StandardOutput();
    PrintWriter out = new PrintWriter(stream, false, UTF_8);
    PrintWriter err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    int code = execute(out, err, args);
    if (stream.failure() != null) {
      err.println("The output could not be written: " + stream.failure() + ".");
      code = Math.max(code, ExitCode.SOFTWARE);
    }
    System.exit(code);
  }

  /** Runs one command, and returns its exit code. */
  public static int execute(PrintWriter out, PrintWriter err, String... args) {
    CommandLine line =
        new CommandLine(new Linekeeper())
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setParameterExceptionHandler((e, given) -> refuseUsage(e))
            .setExecutionExceptionHandler((e, command, parsed) -> explain(e, command));
    int code = line.execute(args.length == 0 ? new String[] {"--help"} : args);
    out.flush();
    err.flush();
    return args.length == 0 ? ExitCode.USAGE : code;
  }

  /** How the user starts Linekeeper, for hints that can be pasted. */
  static String launcher() {
    return Terminal.shellWord(System.getProperty("linekeeper.launcher", "linekeeper"));
  }

  private static int refuseUsage(ParameterException e) {
    CommandLine command = e.getCommandLine();
    String problem =
        String.valueOf(e.getMessage())
            .replace("option option", "option")
            .replaceAll("(?<![.?])$", ".");
    if (e instanceof UnmatchedArgumentException unmatched) {
      String word = unmatched.getUnmatched().get(0);
      if (unmatched.isUnknownOption()) {
        problem += " " + Spelling.advice(word, command.getCommandSpec().optionsMap().keySet());
      } else if (command.getParent() == null) {
        problem =
            "Unknown command: '"
                + word
                + "'. "
                + Spelling.advice(word, command.getSubcommands().keySet());
      }
    }
    new Terminal(command)
        .warn(problem + " See " + command.getCommandSpec().qualifiedName() + " --help.");
    return ExitCode.USAGE;
  }

  /** Any other exception is a fault in Linekeeper, and keeps its stack trace. */
  private static int explain(Exception e, CommandLine command) throws Exception {
    if (!(e instanceof ConfigException
        || e instanceof LocalException
        || e instanceof TopicException)) {
      throw e;
    }
    new Terminal(command).warn(String.valueOf(e.getMessage()));
    return e instanceof ConfigException ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      ResourceBundle build = ResourceBundle.getBundle(Linekeeper.class.getPackageName() + ".build");
      return new String[] {"linekeeper " + build.getString("version")};
    }
  }
}
