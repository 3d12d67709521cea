// Package sarif is the part of SARIF 2.1.0 that we write in our reports and read
// in other scanners'. The names are those of the standard's objects.
package sarif

// A Log is a whole document.
type Log struct {
	Schema  string `json:"$schema"`
	Runs    []Run  `json:"runs"`
	Version string `json:"version"`
}

// Properties is a property bag: whatever a tool adds to the standard.
type Properties = map[string]any

// A Run is one tool's work. Results is nil if the tool did not get as far as looking.
type Run struct {
	Artifacts []struct {
		Location ArtifactLocation `json:"location"`
	} `json:"artifacts,omitzero"`
	AutomationDetails struct {
		ID string `json:"id"`
	} `json:"automationDetails,omitzero"`
	Invocations []Invocation `json:"invocations,omitzero"`
	Properties  Properties   `json:"properties,omitzero"`
	Results     []Result     `json:"results"`
	Tool        struct {
		Driver Driver `json:"driver"`
	} `json:"tool"`
}

// A Driver is the tool itself.
type Driver struct {
	Name            string `json:"name"`
	Rules           []Rule `json:"rules"`
	SemanticVersion string `json:"semanticVersion,omitzero"`
	Version         string `json:"version"`
}

// A Rule describes what results cite by its id.
type Rule struct {
	DefaultConfiguration struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration,omitzero"`
	FullDescription  Message    `json:"fullDescription,omitzero"`
	Help             Message    `json:"help,omitzero"`
	ID               string     `json:"id"`
	Properties       Properties `json:"properties,omitzero"`
	ShortDescription Message    `json:"shortDescription,omitzero"`
}

// An Invocation says how a run went.
type Invocation struct {
	ExecutionSuccessful *bool          `json:"executionSuccessful"`
	Notifications       []Notification `json:"toolExecutionNotifications"`
}

// A Notification is about the run, not about the code.
type Notification struct {
	Level     string     `json:"level"`
	Locations []Location `json:"locations"`
	Message   Message    `json:"message"`
}

// A Result is one finding.
type Result struct {
	CodeFlows           []CodeFlow        `json:"codeFlows,omitzero"`
	Kind                string            `json:"kind,omitzero"`
	Level               string            `json:"level"`
	Locations           []Location        `json:"locations"`
	Message             Message           `json:"message"`
	PartialFingerprints map[string]string `json:"partialFingerprints"`
	Properties          Properties        `json:"properties"`
	RuleID              string            `json:"ruleId"`
	RuleIndex           int               `json:"ruleIndex"`
}

// A CodeFlow is how a result is reached.
type CodeFlow struct {
	ThreadFlows []ThreadFlow `json:"threadFlows"`
}

// A ThreadFlow is one path of steps.
type ThreadFlow struct {
	Steps []Step `json:"locations"`
}

// A Step is the standard's threadFlowLocation.
type Step struct {
	Location Location `json:"location"`
}

// A Location is a file, and perhaps a line of it.
type Location struct {
	Physical struct {
		Artifact ArtifactLocation `json:"artifactLocation"`
		Region   struct {
			Snippet   Snippet `json:"snippet,omitzero"`
			StartLine int     `json:"startLine"`
		} `json:"region,omitzero"`
	} `json:"physicalLocation"`
}

// A Snippet quotes a file.
type Snippet struct {
	Properties Properties `json:"properties"`
	Text       string     `json:"text"`
}

// An ArtifactLocation names a file.
type ArtifactLocation struct {
	URI string `json:"uri"`
}

// A Message is plain text, in which brackets make links and braces placeholders.
type Message struct {
	Text string `json:"text"`
}
