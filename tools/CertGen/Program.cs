return TokenSigningBench.Cli.Run(["certs", .. args]);
