package io.linekeeper.job.config;

import io.linekeeper.connectors.api.Provider;
import java.util.List;
import java.util.ServiceLoader;

/** Finds the providers on the class path: our own, and those of any plug-in. */
public final class Providers {
  private Providers() {}

  public static List<Provider> load() {
    return ServiceLoader.load(Provider.class).stream().map(ServiceLoader.Provider::get).toList();
  }
}
