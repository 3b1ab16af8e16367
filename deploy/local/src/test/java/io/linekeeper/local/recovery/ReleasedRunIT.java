package io.linekeeper.local.recovery;

import io.linekeeper.local.e2e.EndToEnd;
import io.linekeeper.local.e2e.Scenario;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EndToEnd
class ReleasedRunIT {
  @Test
  @EnabledIfSystemProperty(named = "linekeeper.makeSavepoint", matches = "true")
  void makeOneOfTheCurrentFormat(Scenario scenario) throws IOException {
    new ReleasedRun(1).make(scenario);
  }
}
