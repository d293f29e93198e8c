<?xml version="1.0" encoding="UTF-8"?>
<!-- Made-up sentences in the SemEval format. -->
<corpus lang="english">
  <lexelt item="bank.n">
    <instance id="1"><context>The <head>bank</head> refused the company a loan.</context></instance>
    <instance id="2"><context>We pulled the boat onto the <head>bank</head> of the river.</context></instance>
    <instance id="3"><context>The central <head>bank</head> fears inflation.</context></instance>
    <instance id="4"><context>She walked along the <head>bank</head> for an hour.</context></instance>
  </lexelt>
  <lexelt item="coach.n">
    <instance id="1"><context>The <head>coach</head> driver took the tourists to their hotel.</context></instance>
    <instance id="2"><context>The club has a new <head>coach</head> this season.</context></instance>
    <instance id="3"><context>Six horses pulled the queen's <head>coach</head>.</context></instance>
    <instance id="4"><context>The players travelled by <head>coach</head>.</context></instance>
  </lexelt>
  <lexelt item="match.n">
    <instance id="1"><context>Our team won the <head>match</head> by one goal.</context></instance>
    <instance id="2"><context>He lit the candle with a <head>match</head>.</context></instance>
    <instance id="3"><context>The referee stopped the <head>match</head>.</context></instance>
  </lexelt>
  <lexelt item="plant.n">
    <instance id="1"><context>This <head>plant</head> grows best with little water.</context></instance>
    <instance id="2"><context>The car <head>plant</head> will close, its workers fear.</context></instance>
    <instance id="3"><context>The power <head>plant</head> burns coal.</context></instance>
  </lexelt>
</corpus>
