return await TokenSigningBench.Cli.RunAsync(["certs", .. args]);
